// Built from viewer/ by `npm run build`. It holds Preact:
/*
The MIT License (MIT)

Copyright (c) 2015-present Jason Miller

Permission is hereby granted, free of charge, to any person obtaining a copy
of this software and associated documentation files (the "Software"), to deal
in the Software without restriction, including without limitation the rights
to use, copy, modify, merge, publish, distribute, sublicense, and/or sell
copies of the Software, and to permit persons to whom the Software is
furnished to do so, subject to the following conditions:

The above copyright notice and this permission notice shall be included in all
copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR
IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY,
FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE
AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER
LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE
SOFTWARE.
*/
var we,b,yt,zn,D,ht,bt,xt,Ke,ge,re,wt,qe,Ge,je,Dn,ye={},be=[],Fn=/acit|ex(?:s|g|n|p|$)|rph|grid|ows|mnc|ntw|ine[ch]|zoo|^ord|itera/i,ke=Array.isArray;function I(t,e){for(var n in e)t[n]=e[n];return t}function Xe(t){t&&t.parentNode&&t.parentNode.removeChild(t)}function Un(t,e,n){var r,o,i,a={};for(i in e)i=="key"?r=e[i]:i=="ref"?o=e[i]:a[i]=e[i];if(arguments.length>2&&(a.children=arguments.length>3?we.call(arguments,2):n),typeof t=="function"&&t.defaultProps!=null)for(i in t.defaultProps)a[i]===void 0&&
(a[i]=t.defaultProps[i]);return _e(t,a,r,o,null)}function _e(t,e,n,r,o){var i={type:t,props:e,key:n,ref:r,__k:null,__:null,__b:0,__e:null,__c:null,constructor:void 0,__v:o??++yt,__i:-1,__u:0};return o==null&&b.vnode!=null&&b.vnode(i),i}function x(t){return t.children}function ve(t,e){this.props=t,this.context=e}function B(t,e){if(e==null)return t.__?B(t.__,t.__i+1):null;for(var n;e<t.__k.length;e++)if((n=t.__k[e])!=null&&n.__e!=null)return n.__e;return typeof t.type=="function"?B(t):null}function Vn(t){if(t.__P&&t.__d){var e=t.__v,n=e.__e,r=[],o=[],i=I({},e);i.__v=e.__v+1,b.vnode&&b.vnode(i),Qe(t.__P,i,e,t.__n,t.__P.namespaceURI,32&e.__u?[n]:null,r,n??B(e),!!(32&e.__u),o),i.__v=e.__v,i.__.__k[i.__i]=i,Tt(r,i,o),e.__e=e.__=null,
i.__e!=n&&kt(i)}}function kt(t){if((t=t.__)!=null&&t.__c!=null)return t.__e=t.__c.base=null,t.__k.some(function(e){if(e!=null&&e.__e!=null)return t.__e=t.__c.base=e.__e}),kt(t)}function gt(t){(!t.__d&&(t.__d=!0)&&D.push(t)&&!xe.__r++||ht!=b.debounceRendering)&&((ht=b.debounceRendering)||bt)(xe)}function xe(){try{for(var t,e=1;D.length;)D.length>e&&D.sort(xt),t=D.shift(),e=D.length,Vn(t)}finally{D.length=xe.__r=0}}function St(t,e,n,r,o,i,a,l,p,c,d){var f,u,m,h,g,_,v=r&&r.__k||be,y=e.length;for(p=
Wn(n,e,v,p,y),f=0;f<y;f++)(m=n.__k[f])!=null&&(u=m.__i!=-1&&v[m.__i]||ye,m.__i=f,_=Qe(t,m,u,o,i,a,l,p,c,d),h=m.__e,m.ref&&u.ref!=m.ref&&(u.ref&&Ye(u.ref,null,m),d.push(m.ref,m.__c||h,m)),g==null&&h!=null&&(g=h),4&m.__u?(p=Mt(m,p,t),u.__e&&(u.__e=null)):typeof m.type=="function"&&_!==void 0?p=_:h&&(p=h.nextSibling),m.__u&=-7);return n.__e=g,p}function Wn(t,e,n,r,o){var i,a,l,p,c,d=n.length,f=d,u=0;for(t.__k=new Array(o),i=0;i<o;i++)(a=e[i])!=null&&typeof a!="boolean"&&typeof a!="function"?(typeof a==
"string"||typeof a=="number"||typeof a=="bigint"||a.constructor==String?a=t.__k[i]=_e(null,a,null,null,null):ke(a)?a=t.__k[i]=_e(x,{children:a},null,null,null):a.constructor===void 0&&a.__b>0?a=t.__k[i]=_e(a.type,a.props,a.key,a.ref?a.ref:null,a.__v):t.__k[i]=a,p=i+u,a.__=t,a.__b=t.__b+1,l=null,(c=a.__i=Bn(a,n,p,f))!=-1&&(f--,(l=n[c])&&(l.__u|=2)),l==null||l.__v==null?(c==-1&&(o>d?u--:o<d&&u++),typeof a.type!="function"&&(a.__u|=4)):c!=p&&(c==p-1?u--:c==p+1?u++:(c>p?u--:u++,a.__u|=4))):t.__k[i]=
null;if(f)for(i=0;i<d;i++)(l=n[i])!=null&&(2&l.__u)==0&&(l.__e==r&&(r=B(l)),Ct(l,l));return r}function Mt(t,e,n){var r,o;if(typeof t.type=="function"){for(r=t.__k,o=0;r&&o<r.length;o++)r[o]&&(r[o].__=t,e=Mt(r[o],e,n));return e}t.__e!=e&&(e&&t.type&&!e.parentNode&&(e=B(t)),e=n.insertBefore(t.__e,e||null));do e=e&&e.nextSibling;while(e!=null&&e.nodeType==8);return e}function Bn(t,e,n,r){var o,i,a,l=t.key,p=t.type,c=e[n],d=c!=null&&(2&c.__u)==0;if(c===null&&l==null||d&&l==c.key&&p==c.type)return n;if(r>(d?1:0)){for(o=n-1,i=n+1;o>=0||i<e.length;)if((c=e[a=o>=0?o--:i++])!=null&&(2&c.__u)==0&&l==c.key&&p==c.type)return a}return-1}function _t(t,e,n){e[0]=="-"?t.setProperty(e,n??""):t[e]=n==null?"":typeof n!="number"||Fn.test(e)?n:n+"px"}function he(t,e,n,r,o){var i,a;e:if(e=="style")if(typeof n=="string")t.style.cssText=n;else{if(typeof r=="string"&&(t.style.cssText=
r=""),r)for(e in r)n&&e in n||_t(t.style,e,"");if(n)for(e in n)r&&n[e]==r[e]||_t(t.style,e,n[e])}else if(e[0]=="o"&&e[1]=="n")i=e!=(e=e.replace(wt,"$1")),a=e.toLowerCase(),e=a in t||e=="onFocusOut"||e=="onFocusIn"?a.slice(2):e.slice(2),t.l||(t.l={}),t.l[e+i]=n,n?r?n[re]=r[re]:(n[re]=qe,t.addEventListener(e,i?je:Ge,i)):t.removeEventListener(e,i?je:Ge,i);else{if(o=="http://www.w3.org/2000/svg")e=e.replace(/xlink(H|:h)/,"h").replace(/sName$/,"s");else if(e!="width"&&e!="height"&&e!="href"&&e!="list"&&
e!="form"&&e!="tabIndex"&&e!="download"&&e!="rowSpan"&&e!="colSpan"&&e!="role"&&e!="popover"&&e in t)try{t[e]=n??"";break e}catch{}typeof n=="function"||(n==null||n===!1&&e[4]!="-"?t.removeAttribute(e):t.setAttribute(e,e=="popover"&&n==1?"":n))}}function vt(t){return function(e){if(this.l){var n=this.l[e.type+t];if(e[ge]==null)e[ge]=qe++;else if(e[ge]<n[re])return;return n(b.event?b.event(e):e)}}}function Qe(t,e,n,r,o,i,a,l,p,c){var d,f,u,m,h,g,_,v,y,E,te,W,ne,mt,me,Be,P=e.type;if(e.constructor!==
void 0)return null;128&n.__u&&(p=!!(32&n.__u),i=[l=e.__e=n.__e]),(d=b.__b)&&d(e);e:if(typeof P=="function"){f=a.length;try{if(y=e.props,E=P.prototype&&P.prototype.render,te=(d=P.contextType)&&r[d.__c],W=d?te?te.props.value:d.__:r,n.__c?v=(u=e.__c=n.__c).__=u.__E:(E?e.__c=u=new P(y,W):(e.__c=u=new ve(y,W),u.constructor=P,u.render=Gn),te&&te.sub(u),u.state||(u.state={}),u.__n=r,m=u.__d=!0,u.__h=[],u._sb=[]),E&&u.__s==null&&(u.__s=u.state),E&&P.getDerivedStateFromProps!=null&&(u.__s==u.state&&(u.__s=
I({},u.__s)),I(u.__s,P.getDerivedStateFromProps(y,u.__s))),h=u.props,g=u.state,u.__v=e,m)E&&P.getDerivedStateFromProps==null&&u.componentWillMount!=null&&u.componentWillMount(),E&&u.componentDidMount!=null&&u.__h.push(u.componentDidMount);else{if(E&&P.getDerivedStateFromProps==null&&y!==h&&u.componentWillReceiveProps!=null&&u.componentWillReceiveProps(y,W),e.__v==n.__v||!u.__e&&u.shouldComponentUpdate!=null&&u.shouldComponentUpdate(y,u.__s,W)===!1){e.__v!=n.__v&&(u.props=y,u.state=u.__s,u.__d=!1),
e.__e=n.__e,e.__k=n.__k,e.__k.some(function(j){j&&(j.__=e)}),be.push.apply(u.__h,u._sb),u._sb=[],u.__h.length&&a.push(u),l=B(n);break e}u.componentWillUpdate!=null&&u.componentWillUpdate(y,u.__s,W),E&&u.componentDidUpdate!=null&&u.__h.push(function(){u.componentDidUpdate(h,g,_)})}if(u.context=W,u.props=y,u.__P=t,u.__e=!1,ne=b.__r,mt=0,E)u.state=u.__s,u.__d=!1,ne&&ne(e),d=u.render(u.props,u.state,u.context),be.push.apply(u.__h,u._sb),u._sb=[];else do u.__d=!1,ne&&ne(e),d=u.render(u.props,u.state,
u.context),u.state=u.__s;while(u.__d&&++mt<25);u.state=u.__s,u.getChildContext!=null&&(r=I(I({},r),u.getChildContext())),E&&!m&&u.getSnapshotBeforeUpdate!=null&&(_=u.getSnapshotBeforeUpdate(h,g)),me=d!=null&&d.type===x&&d.key==null?Rt(d.props.children):d,l=St(t,ke(me)?me:[me],e,n,r,o,i,a,l,p,c),u.base=e.__e,e.__u&=-161,u.__h.length&&a.push(u),v&&(u.__E=u.__=null)}catch(j){if(a.length=f,e.__v=null,p||i!=null){if(j.then){for(e.__u|=p?160:128;l&&l.nodeType==8&&l.nextSibling;)l=l.nextSibling;i!=null&&
(i[i.indexOf(l)]=null),e.__e=l}else if(i!=null)for(Be=i.length;Be--;)Xe(i[Be])}else e.__e=n.__e;e.__k==null&&(e.__k=n.__k||[]),j.then||Et(e),b.__e(j,e,n)}}else i==null&&e.__v==n.__v?(e.__k=n.__k,e.__e=n.__e):l=e.__e=Kn(n.__e,e,n,r,o,i,a,p,c);return(d=b.diffed)&&d(e),128&e.__u?void 0:l}function Et(t){t&&(t.__c&&(t.__c.__e=!0),t.__k&&t.__k.some(Et))}function Tt(t,e,n){for(var r=0;r<n.length;r++)Ye(n[r],n[++r],n[++r]);b.__c&&b.__c(e,t),t.some(function(o){try{t=o.__h,o.__h=[],t.some(function(i){i.call(
o)})}catch(i){b.__e(i,o.__v)}})}function Rt(t){return typeof t!="object"||t==null||t.__b>0?t:ke(t)?t.map(Rt):t.constructor!==void 0?null:I({},t)}function Kn(t,e,n,r,o,i,a,l,p){var c,d,f,u,m,h,g,_=n.props||ye,v=e.props,y=e.type;if(y=="svg"?o="http://www.w3.org/2000/svg":y=="math"?o="http://www.w3.org/1998/Math/MathML":o||(o="http://www.w3.org/1999/xhtml"),i!=null){for(c=0;c<i.length;c++)if((m=i[c])&&"setAttribute"in m==!!y&&(y?m.localName==y:m.nodeType==3)){t=m,i[c]=null;break}}if(t==null){if(y==
null)return document.createTextNode(v);t=document.createElementNS(o,y,v.is&&v),l&&(b.__m&&b.__m(e,i),l=!1),i=null}if(y==null)_===v||l&&t.data==v||(t.data=v);else{if(i=y=="textarea"&&v.defaultValue!=null?null:i&&we.call(t.childNodes),!l&&i!=null)for(_={},c=0;c<t.attributes.length;c++)_[(m=t.attributes[c]).name]=m.value;for(c in _)m=_[c],c=="dangerouslySetInnerHTML"?f=m:c=="children"||c in v||c=="value"&&"defaultValue"in v||c=="checked"&&"defaultChecked"in v||he(t,c,null,m,o);for(c in v)m=v[c],c==
"children"?u=m:c=="dangerouslySetInnerHTML"?d=m:c=="value"?h=m:c=="checked"?g=m:l&&typeof m!="function"||_[c]===m||he(t,c,m,_[c],o);if(d)l||f&&(d.__html==f.__html||d.__html==t.innerHTML)||(t.innerHTML=d.__html),e.__k=[];else if(f&&(t.innerHTML=""),St(e.type=="template"?t.content:t,ke(u)?u:[u],e,n,r,y=="foreignObject"?"http://www.w3.org/1999/xhtml":o,i,a,i?i[0]:n.__k&&B(n,0),l,p),i!=null)for(c=i.length;c--;)Xe(i[c]);l&&y!="textarea"||(c="value",y=="progress"&&h==null?t.removeAttribute("value"):h!=
null&&(h!==t[c]||y=="progress"&&!h||y=="option"&&h!=_[c])&&he(t,c,h,_[c],o),c="checked",g!=null&&g!=t[c]&&he(t,c,g,_[c],o))}return t}function Ye(t,e,n){try{if(typeof t=="function"){var r=typeof t.__u=="function";r&&t.__u(),r&&e==null||(t.__u=t(e))}else t.current=e}catch(o){b.__e(o,n)}}function Ct(t,e,n){var r,o;if(b.unmount&&b.unmount(t),(r=t.ref)&&(r.current&&r.current!=t.__e||Ye(r,null,e)),(r=t.__c)!=null){if(r.componentWillUnmount)try{r.componentWillUnmount()}catch(i){b.__e(i,e)}r.base=r.__P=
r.__n=null}if(r=t.__k)for(o=0;o<r.length;o++)r[o]&&Ct(r[o],e,n||typeof t.type!="function");n||Xe(t.__e),t.__c=t.__=t.__e=void 0}function Gn(t,e,n){return this.constructor(t,n)}function Ze(t,e,n){var r,o,i,a;e==document&&(e=document.documentElement),b.__&&b.__(t,e),o=(r=typeof n=="function")?null:n&&n.__k||e.__k,i=[],a=[],Qe(e,t=(!r&&n||e).__k=Un(x,null,[t]),o||ye,ye,e.namespaceURI,!r&&n?[n]:o?null:e.firstChild?we.call(e.childNodes):null,i,!r&&n?n:o?o.__e:e.firstChild,r,a),Tt(i,t,a),t.props.children=
null}we=be.slice,b={__e:function(t,e,n,r){for(var o,i,a;e=e.__;)if((o=e.__c)&&!o.__)try{if((i=o.constructor)&&i.getDerivedStateFromError!=null&&(o.setState(i.getDerivedStateFromError(t)),a=o.__d),o.componentDidCatch!=null&&(o.componentDidCatch(t,r||{}),a=o.__d),a)return o.__E=o}catch(l){t=l}throw t}},yt=0,zn=function(t){return t!=null&&t.constructor===void 0},ve.prototype.setState=function(t,e){var n;n=this.__s!=null&&this.__s!=this.state?this.__s:this.__s=I({},this.state),typeof t=="function"&&(t=t(
I({},n),this.props)),t&&I(n,t),t!=null&&this.__v&&(e&&this._sb.push(e),gt(this))},ve.prototype.forceUpdate=function(t){this.__v&&(this.__e=!0,t&&this.__h.push(t),gt(this))},ve.prototype.render=x,D=[],bt=typeof Promise=="function"?Promise.prototype.then.bind(Promise.resolve()):setTimeout,xt=function(t,e){return t.__v.__b-e.__v.__b},xe.__r=0,Ke=Math.random().toString(8),ge="__d"+Ke,re="__a"+Ke,wt=/(PointerCapture)$|Capture$/i,qe=0,Ge=vt(!1),je=vt(!0),Dn=0;var oe,w,Je,At,Me=0,zt=[],k=b,Pt=k.__b,Lt=k.__r,$t=k.diffed,It=k.__c,Ot=k.unmount,Nt=k.__;function tt(t,e){k.__h&&k.__h(w,t,Me||e),Me=0;var n=w.__H||(w.__H={__:[],__h:[]});return t>=n.__.length&&n.__.push({}),n.__[t]}function L(t){return Me=1,jn(Ft,t)}function jn(t,e,n){var r=tt(oe++,2);if(r.t=t,!r.__c&&(r.__=[n?n(e):Ft(void 0,e),function(l){var p=r.__N?r.__N[0]:r.__[0],c=r.t(p,l);p!==c&&(r.__N=[c,r.__[1]],r.__c.setState({}))}],r.__c=w,!w.__f)){var o=function(l,p,c){if(!r.__c.__H)return!0;var d=!1,
f=r.__c.props!==l;if(r.__c.__H.__.some(function(m){if(m.__N){d=!0;var h=m.__[0];m.__=m.__N,m.__N=void 0,h!==m.__[0]&&(f=!0)}}),i){var u=i.call(this,l,p,c);return d?u||f:u}return!d||f};w.__f=!0;var i=w.shouldComponentUpdate,a=w.componentWillUpdate;w.componentWillUpdate=function(l,p,c){if(this.__e){var d=i;i=void 0,o(l,p,c),i=d}a&&a.call(this,l,p,c)},w.shouldComponentUpdate=o}return r.__N||r.__}function K(t,e){var n=tt(oe++,4);!k.__s&&Dt(n.__H,e)&&(n.__=t,n.u=e,w.__h.push(n))}function T(t){return Me=5,A(function(){return{current:t}},[])}function A(t,e){var n=tt(oe++,7);return Dt(n.__H,e)&&(n.__=t(),n.__H=e,n.__h=t),n.__}function qn(){for(var t;t=zt.shift();){var e=t.__H;if(t.__P&&e)try{e.__h.some(Se),e.__h.some(et),e.__h=[]}catch(n){e.__h=[],k.__e(n,t.__v)}}}k.__b=function(t){w=null,Pt&&Pt(t)},k.__=function(t,e){t&&e.__k&&e.__k.__m&&(t.__m=e.__k.__m),Nt&&Nt(t,e)},k.__r=function(t){Lt&&Lt(t),oe=0;var e=(w=t.__c).__H;e&&(Je===w?(e.__h=[],w.__h=[],e.__.some(function(n){n.__N&&(n.__=n.__N),n.u=n.__N=void 0})):(e.__h.some(Se),e.__h.some(et),e.__h=[],oe=0)),Je=w},k.diffed=function(t){$t&&$t(t);var e=t.__c;e&&e.__H&&(e.
__H.__h.length&&(zt.push(e)!==1&&At===k.requestAnimationFrame||((At=k.requestAnimationFrame)||Xn)(qn)),e.__H.__.some(function(n){n.u&&(n.__H=n.u,n.u=void 0)})),Je=w=null},k.__c=function(t,e){e.some(function(n){try{n.__h.some(Se),n.__h=n.__h.filter(function(r){return!r.__||et(r)})}catch(r){e.some(function(o){o.__h&&(o.__h=[])}),e=[],k.__e(r,n.__v)}}),It&&It(t,e)},k.unmount=function(t){Ot&&Ot(t);var e,n=t.__c;n&&n.__H&&(n.__H.__.some(function(r){try{Se(r)}catch(o){e=o}}),n.__H=void 0,e&&k.__e(e,n.
__v))};var Ht=typeof requestAnimationFrame=="function";function Xn(t){var e,n=function(){clearTimeout(r),Ht&&cancelAnimationFrame(e),setTimeout(t)},r=setTimeout(n,35);Ht&&(e=requestAnimationFrame(n))}function Se(t){var e=w,n=t.__c;typeof n=="function"&&(t.__c=void 0,n()),w=e}function et(t){var e=w;t.__c=t.__(),w=e}function Dt(t,e){return!t||t.length!==e.length||e.some(function(n,r){return n!==t[r]})}function Ft(t,e){return typeof e=="function"?e(t):e}function ie(t){let e=0;return t.map(n=>(e+=n,e))}function S(t,e){let[n,r]=[0,t.length];for(;n<r;){let o=n+r>>>1;(t[o]??e)<=e?n=o+1:r=o}return n}function Ee(t,{from:e,to:n}){return t.slice(S(t,e-1),S(t,n-1))}function C(t,e,n){return Math.max(e,Math.min(t,n))}function q(t,e){return S(t.ticks,e)-1}function F(t,e){return t?.values[q(t,e)]??null}function se(t,e){return t.life.from<=e&&e<t.life.to}function nt(t,e,n){let r=q(e,n),o=e.values[r]??null,i=t.explanations[e.details[r]??-1];if(!(o===null||!i))return{...i,value:o,base:i.base??o,unbounded:i.unbounded??o}}function Ut(t,e,n){if(F(e,n)===null)return[];let r=q(e,n),o=n-(e.ticks[r]??n);return(t.holdings[e.details[r]??-1]??[]).map(a=>({...a,left:a.left===null?null:a.left-o}))}function rt(t,e,n){return e.
tracks.flatMap(r=>{let o=r.kind==="link"?F(r,n):null;return o===null?[]:[[r.name,t.text(o)]]})}function Vt(t,e,n){let r=new Map;for(let o of t.entities.filter(i=>se(i,n)))for(let[i,a]of rt(t,o,n))a===e.name&&(r.has(i)||r.set(i,[]),r.get(i)?.push(o.name));return r}var Qn=/^(health|hp|life|hit_?points)$/i;function Yn(t,{values:e,details:n}){let r=e.flatMap((o,i)=>o===null?[]:[t.explanations[n[i]??-1]?.base??o]);return r.some(o=>o!==r[0])}function Wt(t){let e=new Map;for(let o of t.entities.flatMap(i=>[...i.attributes.values()])){let i=e.get(o.name)??{hits:0,points:0};i.hits+=o.hits>0&&Yn(t,o)?o.hits:0,i.points+=o.ticks.length,e.set(o.name,i)}let n=o=>Number(Qn.test(o));return[...e].sort(([o,i],[a,l])=>l.hits-i.hits||n(a)-n(o)||l.points-i.points)[0]?.[0]??""}var Zn=120,Jn=3,X=29;function Bt(t){let{clock:e,whole:n}=t,r=Wt(t),o=t.entities.filter(d=>d.attributes.has(r)),i=e.seconds(n.from),l=e.seconds(n.to-1)>i+Zn?{from:n.from,to:Math.round(e.tick(i+60))}:n,[p=t.entities[0]]=o,c=p?.life.from??n.from;return{range:l,cursor:c<l.to?c:l.from,focus:p?.name??"",attribute:r,curves:o.slice(0,Jn).map(d=>d.name),find:"",filter:"",kind:"main",onlyFocus:!1,event:null,earlier:[]}}var Kt=4;function Te({from:t,to:e},{whole:n}){let r=Math.min(Math.max(Math.round(e-t),Kt),n.to-n.from),o=C(Math.round(t),n.from,n.to-r);return{from:o,to:o+r}}function Gt({from:t,to:e},n){return t<=n&&n<e}function ae(t,{range:e,cursor:n}){return{...t,range:e,cursor:n,event:n===t.cursor?t.event:null}}function R(t){return e=>({...e,...t})}function jt(t){return e=>{let n=e.curves.filter(o=>o!==t),r=n.length<e.curves.length?n:[...n,t];return{...e,curves:r.slice(0,X)}}}function M(t){return(e,n)=>{let r=C(
Math.floor(t),n.whole.from,n.whole.to-1),o=(e.range.to-e.range.from)/2,i=Te({from:r-o,to:r+o},n);return ae(e,{cursor:r,range:Gt(e.range,r)?e.range:i})}}function qt(t){return(e,n)=>M(e.cursor+t)(e,n)}function Re(t){return(e,n)=>{let r=n.clock.tick(n.clock.seconds(e.cursor)+t);return M(Math.round(r))(e,n)}}function G(t){return(e,n)=>{let r=n.log.ticks[t??-1];return t===void 0||r===void 0?e:{...M(r)(e,n),event:t}}}function le(t){return(e,n)=>{let r=Te(t,n),o=Math.floor((r.from+r.to)/2);return ae(e,
{range:r,cursor:Gt(r,e.cursor)?e.cursor:o})}}function ot(t){return(e,n)=>{let r=Te(t,n);return ae(e,{range:r,cursor:C(e.cursor,r.from,r.to-1)})}}var Ce=(t,e)=>le(e.whole)(t,e);function ce(t,e){return(n,r)=>{let[{from:o,to:i},a]=[n.range,e??n.cursor],l=t>1?Math.ceil:Math.floor,p=Math.max(l((i-o)*t),Kt),c=a-Math.floor((a-o)/(i-o)*p);return ot({from:c,to:c+p})(n,r)}}function ue(t){return(e,n)=>{let{from:r,to:o}=e.range,i=Math.sign(t)*Math.ceil(Math.abs(t)*(o-r)),a=Te({from:r+i,to:o+i},n);return ae(
e,{range:a,cursor:e.cursor+a.from-r})}}var Ae=t=>{let e=t.earlier.at(-1);return e?{...ae(t,e),earlier:t.earlier.slice(0,-1)}:t};var er=0;function s(t,e,n,r,o,i){e||(e={});var a,l,p=e;if("ref"in p)for(l in p={},e)l=="ref"?a=e[l]:p[l]=e[l];var c={type:t,props:p,key:n,ref:a,__k:null,__:null,__b:0,__e:null,__c:null,constructor:void 0,__v:--er,__i:-1,__u:0,__source:o,__self:i};if(typeof t=="function"&&(a=t.defaultProps))for(l in a)p[l]===void 0&&(p[l]=a[l]);return b.vnode&&b.vnode(c),c}var Xt=200;function Q(t){return t===null?"\u2013":String(t)}function Pe(t){return t.toLocaleString("en")}function $(t,e){let n=t.length-Xt;return s(x,{children:[t.slice(0,Xt).map(e),n>0&&s("li",{class:"faint",children:["and ",Pe(n)," more"]})]})}function U({scene:t,name:e}){return e===t.view.focus||!t.match.named.has(e)?s("bdi",{children:e}):s("button",{type:"button",class:"link",onClick:()=>t.change(R({focus:e})),children:e})}function Qt({pen:t}){return s("svg",{class:"swatch","aria-hidden":"tr\
ue",children:s("path",{d:"M0 4h16",style:{stroke:t.colour,strokeDasharray:t.dashes}})})}function O(){let t=T(null),[e,n]=L({width:0,height:0});return K(()=>{let r=t.current;if(!r)return;let o=()=>n({width:r.clientWidth,height:r.clientHeight}),i=new ResizeObserver(o);return i.observe(r),o(),()=>i.disconnect()},[]),[t,e]}var tr=["none","6 3","2 3"];function Le(t,{curves:e,focus:n}){let[r,o]=[new Map,new Set];for(let i of[...new Set([...e,n])].flatMap(a=>t.named.get(a)??[])){let a=Math.floor(o.size/10),l=i.place%10;for(;o.has(a*10+l);)l=(l+1)%10;o.add(a*10+l),r.set(i,{colour:`var(--curve-${l})`,dashes:tr[a]??"none"})}return r}var Yt=6;function N(t){let{left:e,width:n}=t.currentTarget.getBoundingClientRect();return(t.clientX-e)/n}function V({from:t,to:e},n){return t+n*(e-t)}function pe(t,e){return C(Math.floor(V(t,e)),t.from,t.to-1)}var $e=class{constructor(e,n,r){this.range=e;this.width=n;this.change=r}range;width;change;presses=new Map;mode="click";get isOver(){return this.presses.size===0}get selection(){let[e]=this.presses.values();if(this.mode!=="select"||!e)return;let n=C(e.now,0,1);return[Math.min(e.start,n),Math.
max(e.start,n)]}down(e){this.presses.set(e.pointerId,{start:N(e),now:N(e)}),this.presses.size>1&&(this.mode="pinch")}move(e){let n=this.presses.get(e.pointerId);if(!n)return;n.now=N(e),this.mode==="click"&&Math.abs(n.now-n.start)*this.width>=Yt&&(this.mode=e.shiftKey?"pan":"select");let[r,o]=this.presses.values();if(this.mode==="pan")this.hold(n,1);else if(r&&o){let i=(l,p)=>Math.max(Math.abs(l-p),Yt/this.width),a={start:(r.start+o.start)/2,now:(r.now+o.now)/2};this.hold(a,i(r.start,o.start)/i(r.
now,o.now))}}up(e){let{range:n,selection:r}=this;!this.presses.delete(e.pointerId)||e.type==="pointercancel"||(this.mode==="click"?this.change(M(pe(n,N(e)))):r&&this.change(le({from:V(n,r[0]),to:V(n,r[1])})))}hold({start:e,now:n},r){let o=(this.range.to-this.range.from)*r,i=V(this.range,e)-n*o;this.change(ot({from:i,to:i+o}),this)}};var nr=/^(?:(?:(\d+):)?(\d+):)?(\d+(?:\.(\d*))?)s?$/;function de(t,e){let n=Number(t.toFixed(e)),r=(n%60).toFixed(e).padStart(e?e+3:2,"0");return`${Math.floor(n/60)}:${r}`}var Ie=class{constructor(e){this.paces=e;this.decimals=Math.max(2,...e.map(n=>Math.ceil(Math.log10(n.rate))))}paces;decimals;pace(e){return this.paces.reduce((n,r)=>e(r)?r:n)}rate(e){return this.pace(n=>n.tick<e).rate}rates({from:e,to:n}){let r=this.paces.filter(o=>e<o.tick&&o.tick<n);return[this.rate(e+1),...r.map(o=>o.rate)]}seconds(e){
let n=this.pace(r=>r.tick<=e);return n.seconds+(e-n.tick)/n.rate}tick(e){let n=this.pace(r=>r.seconds<=e);return n.tick+(e-n.seconds)*n.rate}time(e){return de(this.seconds(e),this.decimals)}parse(e){let n=Zt(e);return n&&Math.round(this.tick(n.seconds))}span(e){let n=Zt(e);if(!n)return;let[r,o]=[n.seconds,n.seconds+10**-n.decimals],i=a=>{let l=Math.max(0,Math.floor(this.tick(a))-1),p=c=>Number(this.seconds(c).toFixed(this.decimals));return[l,l+1].find(c=>p(c)>a-1e-9)??l+2};return{from:i(r),to:i(
o)}}};function Zt(t){let e=nr.exec(t.trim());if(!e)return;let[,n="0",r="0",o,i=""]=e;return{seconds:Number(n)*3600+Number(r)*60+Number(o),decimals:i.length}}var rr=76,or=[.01,.02,.05,.1,.25,.5,1,2,5,10,15,30,60,120,300,600,1800];function Y({from:t,to:e,width:n},r){return(r-t)/(e-t)*n}function Jt(t){let e=10**Math.floor(Math.log10(t));return e*([1,2,5].find(n=>n*e>=t)??10)}function en(t,e,n){return Array.from({length:n-e+1},(r,o)=>(e+o)*t)}function Oe(t,e){if(t.width<=0)return[];let[n,r]=[e.seconds(t.from),e.seconds(t.to)],o=(r-n)*rr/t.width,i=or.find(a=>a>=o)??3600*Math.ceil(Jt(o/3600));return en(i,Math.ceil(n/i),Math.floor(r/i)).map(a=>({at:Y(t,e.tick(
a)),label:de(a,i<1?2:0)}))}function tn(t,e,n){let r=t>=0&&t<=e/2?0:t,o=e>r?0:Math.abs(e)/10||1,i=Math.max(2,Math.floor(n/32)),a=Math.max(Jt((e-r+2*o)/i),1e-4),[l,p]=[Math.floor((r-o)/a),Math.ceil((e+o)/a)],c=f=>Math.round((p-f/a)/(p-l)*n),d=f=>String(Number(f.toFixed(4)));return{yOf:c,marks:en(a,l,p).map(f=>({at:c(f),label:d(f)}))}}function Ne(t,e){let n=[],r=q(t,e.to-1);for(let o=Math.max(0,q(t,e.from));o<=r;o++){let i=t.values[o]??null;if(i===null)continue;let a=Math.max(t.ticks[o]??e.from,e.from),l=Math.min(t.ticks[o+1]??e.to,e.to),p=n.at(-1);p?.value===i&&p.to===a?p.to=l:n.push({from:a,to:l,value:i})}return n}function nn(t,e,n){let r="",[o,i]=[1/0,-1/0];return t.forEach((a,l)=>{let[p,c]=[a.from,a.to].map(f=>Math.round(Y(e,f))),d=n(a.value);t[l-1]?.to!==a.from&&(r+=`M${p} ${d}`),[o,i]=[Math.min(o,d),Math.max(i,d)],!(p===
c&&t[l+1]?.from===a.to)&&(r+=`${o<i?`V${o}V${i}`:""}V${d}H${c}`,[o,i]=[1/0,-1/0])}),r}function rn(t,e){let n=[];for(let{from:r,to:o,value:i}of t){let a=Math.round(Y(e,r));n.at(-1)?.left===a&&n.pop(),n.push({left:a,width:Math.max(1,Math.round(Y(e,o))-a),value:i})}return n}function it(t,e,n){return[...new Set(Ee(t,e).map(o=>Math.round(Y(e,o))))].map(o=>`M${o+1} 0v${n}`).join("")}var He=ce(1/2),st=ce(2),at=ue(-1/2),lt=ue(1/2);function on({key:t,shiftKey:e}){let n=e?Re:qt;return{ArrowLeft:n(-1),ArrowRight:n(1),PageDown:Re(-10),PageUp:Re(10),Home:M(0),End:M(1/0)}[t]}var sn={"+":He,"=":He,"-":st,"[":at,"]":lt,0:Ce,Backspace:Ae};function Z(t){return(t.ctrlKey||t.altKey||t.metaKey)&&!t.getModifierState("AltGraph")}function ze({match:t,view:e,change:n},r){return{role:"slider",tabIndex:0,"aria-label":r,"aria-valuemin":t.whole.from,"aria-valuemax":t.whole.to-1,"aria-valuenow":e.cursor,"aria-valuetext":`${t.clock.time(e.cursor)}, tick ${e.cursor}`,onKeyDown(o){let i=Z(o)?void 0:on(o);i&&(o.preventDefault(),n(i,"step"))}}}var ir=200;function H(t){return`${100*t}%`}function De({scene:t,label:e,onHover:n}){let{view:r,change:o}=t,{range:i,cursor:a}=r,l=T(),[p,c]=L();function d(h){if(h.button!==0)return;let g=h.currentTarget;g.setPointerCapture(h.pointerId),(l.current?.isOver??!0)&&(l.current=new $e(i,g.clientWidth,o)),l.current?.down(h)}function f(h){l.current?.move(h),c(l.current?.selection),n?.(h.buttons===0?N(h):void 0)}function u(h){l.current?.up(h),c(void 0)}function m(h){let{deltaX:g,deltaY:_}=h,v=Math.abs(g)>
Math.abs(_)?g:h.shiftKey?_:0;if(h.ctrlKey||h.metaKey)o(ce(2**(_/ir),V(i,N(h))),"wheel");else if(v)o(ue(v/h.currentTarget.clientWidth),"wheel");else return;h.preventDefault()}return s("div",{class:"surface",...ze(t,e),onPointerDown:d,onPointerMove:f,onPointerUp:u,onPointerCancel:u,onPointerLeave:()=>n?.(void 0),onWheel:m,children:[p&&s("div",{class:"selection",style:{left:H(p[0]),right:H(1-p[1])}}),s("div",{class:"cursor",style:{left:H((a-i.from)/(i.to-i.from))}})]})}function sr(t,e,n,r){let[o,i]=[1/0,-1/0],a=[...t].map(([c,d])=>{let f=c.attributes.get(e),u=f?Ne(f,n):[];for(let{value:m}of u)[o,i]=[Math.min(o,m),Math.max(i,m)];return{name:c.name,pen:d,all:u}});if(o>i)return;let{marks:l,yOf:p}=tn(o,i,r);return{marks:l,lines:a.map(({all:c,...d})=>({...d,d:nn(c,n,p)}))}}function an(t){return s(x,{children:[...t.pens].map(([{name:e,attributes:n},r])=>s("li",{children:[s(Qt,{pen:r}),s("bdi",{class:"name",children:e}),s("b",{class:"value",children:Q(F(n.get(t.attribute),
t.tick))})]},e))})}function ln({scene:t}){let{match:e,view:n}=t,{range:r,attribute:o,curves:i,focus:a}=n,[l,{width:p,height:c}]=O(),[d,f]=L(),u=A(()=>Le(e,{curves:i,focus:a}),[e,i,a]),m=A(()=>sr(u,o,{...r,width:p},c),[u,o,r,p,c]),h=(_,v)=>+(_.name===a)-+(v.name===a),g=pe(r,d??0);return s("section",{class:"panel curves","aria-label":"Curves",children:[s("div",{class:"heading",children:[s("h2",{children:o||"Curves"}),s("ul",{class:"legend end","aria-label":"Legend",children:s(an,{pens:u,attribute:o,
tick:n.cursor})})]}),s("div",{class:"chart",children:s("div",{class:"plot",ref:l,children:[s("svg",{"aria-hidden":"true",children:[Oe({...r,width:p},e.clock).map(({at:_,label:v})=>s("g",{children:[s("path",{class:"grid",d:`M${Math.round(_)} 0v${c}`}),s("text",{class:"time-mark",x:_,y:c+16,children:v})]},v)),m?.marks.map(({at:_,label:v})=>s("g",{children:[s("path",{class:"grid",d:`M0 ${_}h${p}`}),s("text",{class:"value-mark",x:-8,y:_+4,children:v})]},v)),m?.lines.toSorted(h).map(({name:_,pen:v,d:y})=>s(
"path",{class:_===a?"curve in-focus":"curve",d:y,style:{stroke:v.colour,strokeDasharray:v.dashes}},_))]}),!m&&s("p",{class:"empty",children:["None of these has ",o||"an attribute"," here."]}),s(De,{scene:t,label:"Time on the curves",onHover:f}),d!==void 0&&m&&s("div",{class:d>.5?"hover leftward":"hover",style:{left:H(d)},children:s("ul",{class:"popup",children:[s("li",{class:"faint",children:[e.clock.time(g)," \xB7 tick ",g]}),s(an,{pens:u,attribute:o,tick:g})]})})]})})]})}function cn({scene:t}){let{match:e,view:n,change:r}=t,o=Le(e,n),i=n.find.trim().toLowerCase(),a=c=>i?c.name.toLowerCase().includes(i):o.has(c)||c.life.from<n.range.to&&c.life.to>=n.range.from,l=e.entities.filter(a);function p(c){let{name:d,summoner:f}=c,u=n.curves.includes(d);return s("li",{class:se(c,n.cursor)?"":"absent",children:[s("label",{class:"tick-box",style:{"--pen":o.get(c)?.colour??""},children:s("input",{type:"checkbox","aria-label":`Keep the curve of ${d}`,checked:u,disabled:!u&&n.curves.
length>=X,onChange:()=>r(jt(d))})}),s("button",{type:"button",class:"choice","aria-pressed":d===n.focus,onClick:()=>r(R({focus:d})),children:[s("span",{class:"name",children:[s("bdi",{children:d}),f&&s("small",{children:[" by ",f]})]}),s("span",{class:"value",children:Q(F(c.attributes.get(n.attribute),n.cursor))})]})]},d)}return s("section",{class:"panel entities","aria-label":"Entities",children:[s("div",{class:"heading",children:[s("h2",{children:"Entities"}),s("span",{class:"faint end",children:n.
attribute})]}),s("input",{type:"search",placeholder:"Find an entity","aria-label":"Find an entity",value:n.find,onInput:c=>r(R({find:c.currentTarget.value}),"find")}),s("ul",{children:$(l,p)}),s("p",{class:"empty",role:"status",children:l.length===0&&(i?"No entity has that in its name.":"No entities here.")})]})}function J(t){return s("li",{class:t.class,children:[s("span",{class:"name",children:t.children}),s("span",{class:"value",children:t.value})]})}function ar({scene:t,modifier:e}){let{effect:n,source:r,stacks:o,operation:i,magnitude:a,excuse:l}=e,p=l===0;return s(J,{class:p?"modifier":"modifier idle",value:a===null?i:`${i} ${a}`,children:[s("b",{children:t.match.text(n)}),o>1&&` \xD7${o}`," ",s("span",{class:"faint",children:"from"})," ",s(U,{scene:t,name:t.match.text(r)}),!p&&s("small",{children:[
" does not count: ",t.match.text(l)]})]})}function un({scene:t,explained:e}){let{match:n}=t,{base:r,channels:o,unbounded:i,min:a,max:l,value:p}=e,c=({channel:f,input:u,output:m,modifiers:h})=>s(x,{children:[s(J,{class:"channel",value:`${u} \u2192 ${m}`,children:["Channel ",f]}),$(h.flatMap(g=>n.modifiers[g]??[]),g=>s(ar,{scene:t,modifier:g}))]}),d=(f,u)=>{if(!u)return null;let m=p!==i&&p===u.value;return s(J,{class:m?"bound holds":"bound",value:u.value,children:[f,u.attribute>0&&` (${n.text(u.attribute)}\
)`,m&&", which holds it"]})};return s("ul",{class:"facts explanation",children:[s(J,{class:"base",value:r,children:"Base"}),o.map(c),(o.at(-1)?.output??r)!==i&&s(J,{class:"rounded",value:i,children:"Rounded to"}),d("Min",a),d("Max",l),s(J,{class:"total",value:p,children:t.view.attribute})]})}var lr={ability:{title:"Running",other:"on"},effect:{title:"Effects",other:"from"},cooldown:{title:"Cooldowns",other:"from"}};function Fe({scene:t,entity:e,kind:n}){let{match:r,view:o}=t,{title:i,other:a}=lr[n],l=e.tracks.filter(p=>p.kind===n).flatMap(p=>Ut(r,p,o.cursor).map(c=>({...c,track:p})));return l.length===0?null:s(x,{children:[s("h3",{children:i}),s("ul",{class:"facts","aria-label":i,children:$(l,({track:p,entity:c,stacks:d,inhibited:f,left:u})=>s("li",{children:[s("span",{class:"name",
children:[s("b",{children:p.name}),d>1&&` \xD7${d}`,r.text(c)!==e.name&&s(x,{children:[s("span",{class:"faint",children:[" ",a," "]}),s(U,{scene:t,name:r.text(c)})]}),f&&s("small",{children:" inhibited"})]}),u!==null&&s("span",{class:"value faint",title:`${u} ticks`,children:[(u/r.clock.rate(o.cursor)).toFixed(2)," s left"]})]}))})]})}function pn({scene:t,entity:e}){let{match:n,view:r}=t,o=n.entities.filter(l=>l.summoner===e.name&&se(l,r.cursor)),a=[["Summoned by",e.summoner?[e.summoner]:[]],["Summons",o.map(l=>l.name)],...rt(n,e,r.cursor).map(([l,p])=>[l,[p]]),...[...Vt(n,e,r.cursor)].map(([l,p])=>[`${l} of`,p])].filter(([,l])=>l.length>0);return a.length===0?null:s(x,{children:[s("h3",{children:"Links and summons"}),s("ul",{class:"facts","aria-label":"Links and summons",children:a.map(([l,p])=>s("li",{children:[s("span",{class:"\
faint",children:l}),s("ul",{class:"names",children:$(p,c=>s("li",{children:s(U,{scene:t,name:c})},c))})]},l))})]})}function cr({scene:t,track:e}){let{match:n,view:r,change:o}=t,i=nt(n,e,r.cursor),a=i?i.value-i.base:0;return s("li",{children:s("button",{type:"button",class:"choice","aria-pressed":e.name===r.attribute,title:a?`${a>0?"Above":"Below"} its base of ${i?.base}`:"",onClick:()=>o(R({attribute:e.name})),children:[s("span",{class:"name",children:e.name}),s("span",{class:`value ${a>0?"raised":a<0?"lowered":""}`,children:Q(i?.value??null)})]})})}function ur({match:t,view:e},{life:n}){return e.cursor<n.from?
`It spawns at ${t.clock.time(n.from)}.`:e.cursor>=n.to?`It despawned at ${t.clock.time(n.to)}.`:void 0}function pr({scene:t,entity:e}){let{match:n,view:r}=t,o=e.attributes.get(r.attribute),i=o&&nt(n,o,r.cursor);return s("div",{class:"details",children:[s("p",{class:"empty",children:ur(t,e)}),s("ul",{class:"attributes","aria-label":"Attributes",children:[...e.attributes.values()].map(a=>s(cr,{scene:t,track:a},a.name))}),i&&s(x,{children:[s("h3",{children:["Why ",r.attribute," is ",i.value]}),s(un,
{scene:t,explained:i})]}),s(pn,{scene:t,entity:e}),s(Fe,{scene:t,entity:e,kind:"ability"}),s(Fe,{scene:t,entity:e,kind:"effect"}),s(Fe,{scene:t,entity:e,kind:"cooldown"})]})}function dn({scene:t}){let{match:e,view:n}=t,r=e.named.get(n.focus);return s("section",{class:"panel inspector","aria-label":"Entity in focus",children:[s("div",{class:"heading",children:[s("h2",{children:r?.name??"Nobody"}),r?.archetype&&s("span",{class:"badge",children:r.archetype}),s("span",{class:"faint end",children:["a\
t ",e.clock.time(n.cursor)]})]}),r&&s(pr,{scene:t,entity:r})]})}var dr=8e6;function fn(t){let[e,{height:n}]=O(),[r,{height:o}]=O(),[i,a]=L(0),l=T(0),p=o>0?n/o:0,c=Math.max(0,t-p),d=C(i,0,c),f=Math.min(t*o,dr),u=Math.max(1,f-n),m=c>0?d/c*u:0;return K(()=>{let h=e.current;!h||Math.abs(l.current-m)<1||(h.scrollTop=m,l.current=h.scrollTop)},[e,m]),{scroller:e,ruler:r,height:n,fullHeight:f,page:Math.floor(p),first:Math.floor(d),end:Math.min(t,Math.ceil(d+p)),offset:m-d%1*o,onScroll(){let h=e.current?.scrollTop??0;h!==l.current&&(l.current=h,a(h/u*c))},reveal(h){a(
C(d,h+1-p,h))},approach(h,g,_){let v=g>d&&h+1<=d+p;(_||!v)&&a(h-Math.floor(p/4))}}}function mn({events:t},{event:e}){let n=S(t,e??-1)-1;return t[n]===e?n:void 0}function Ue(t,e,n){let r=n>0?S(t.ticks,e):S(t.ticks,e-1)-1,o=t.ticks[r];return o===void 0?void 0:t.events[S(t.ticks,o-1)]}var fr=/^\d+\.\d+s (\d+) /,mr=/ \[(.*)\]$/,hr=/(tick[: ] ?\d+(?!\S))|(cause:|←)|(-?)"([^"]*)"?|\S+/g,gr=/^(\d+:)+\d+(\.\d*)?$|^\d+(\.\d+)?s$/,_r=/^-[\p{L}_#]/u;function Ve(t){return t.toLowerCase().replace(/[“”]/g,'"').replaceAll("\u2192","->").replace(/\s+/g," ").trim()}function hn(t,e,n){let r={sentence:[],cause:[],without:[],kinds:[],ranges:[]},o=Ve(t).replace(fr,"tick $1 ").replace(mr,(l,p)=>n.has(p)?` \u2190 ${p}`:l),i=r.sentence,a=0;for(let l of o.matchAll(hr)){if(l.index<a)continue;let[p,c,d,f,u]=l,m=i.length===0?vr(o.slice(l.index),n):"",h=gr.test(p)?e.clock.span(p):void 0;if(m)i.push(m),a=l.index+m.length;else if(c){let g=Number(c.replace(
/\D/g,""));r.ranges.push({from:g,to:g+1})}else d?i=r.cause:u!==void 0?(f?r.without:i).push(u):h?r.ranges.push(h):e.kinds.includes(p)?r.kinds.push(p):_r.test(p)?r.without.push(p.slice(1)):i.push(p)}return{...r,without:r.without.filter(Boolean)}}function vr(t,e){let n=t.split(" ",200);for(let r=n.length;r>1;r--){let o=n.slice(0,r).join(" ");if(e.has(o))return o}return""}function yr({scene:t,found:e,row:n}){let{match:r,view:o,change:i}=t,{log:a}=r,[l=0,p=0]=[e.events[n],e.ticks[n]],c=r.text(a.kinds[l]),[d,f]=[a.texts[l],a.causes[l]].map(r.text),u=p>o.cursor&&(e.ticks[n-1]??-1)<o.cursor;return s("div",{id:`event-${l}`,class:`row ${p===o.cursor?"now":u?"ahead":""}`,title:`tick ${p}, ${c}: ${d} ${"\u2190"} ${f}`,role:"option","aria-selected":l===o.event,"aria-posinset":n+1,"aria-setsize":e.events.length,onClick:()=>i(G(l)),children:[s("span",{class:"time","data-fam\
ily":c.split("_")[0],children:r.clock.time(p)})," ",s("span",{class:"sentence",children:d})," ",s("span",{class:"cause",children:["\u2190"," ",f]})," ",s("span",{class:"kind",children:c})]})}function _n({scene:t,found:e}){let{view:n,change:r}=t,o=e.events.length,i=fn(o),a=mn(e,n),[l,p]=[S(e.ticks,n.cursor-1),S(e.ticks,n.cursor)],c=Array.from({length:i.end-i.first},(g,_)=>i.first+_),d=a!==void 0&&c.includes(a),f=T({height:0,isActive:d,chosen:a});K(()=>{i.height<f.current.height&&f.current.isActive&&
a!==void 0&&i.reveal(a),f.current={height:i.height,isActive:d||a!==f.current.chosen,chosen:a}});let u=T(),m=i.page>0;K(()=>{if(!m)return;let g=u.current!==e;u.current=e,a!==void 0&&!g?i.reveal(a):i.approach(a??l,p,g)},[e,n.cursor,a,m]);function h(g){let[_,v]=a===void 0?[l-1,l]:[a-1,a+1],E={ArrowUp:_,ArrowDown:v,PageUp:_+1-i.page,PageDown:v-1+i.page,Home:0,End:o-1}[g.key];E===void 0||Z(g)||(g.preventDefault(),r(G(e.events[C(E,0,o-1)]),"row"))}return s("div",{class:"events",ref:i.scroller,role:"li\
stbox",tabIndex:0,"aria-label":"Events","aria-activedescendant":d?`event-${n.event}`:void 0,onScroll:i.onScroll,onKeyDown:h,children:[s("div",{class:"ruler",ref:i.ruler}),s("div",{class:"rows",style:{height:i.fullHeight},children:s("div",{style:{top:i.offset},children:c.map(g=>s(yr,{scene:t,found:e,row:g},e.events[g]))})})]})}var vn={filter:"",kind:"main",onlyFocus:!1};function br({scene:t,event:e}){let{match:n,view:r,change:o}=t,{log:i}=n,a=n.text(i.causes[e]),p=[...new Set([i.entities[e],i.sources[e]].map(n.text))].filter(d=>n.named.has(d)&&d!==r.focus),c=`tick ${r.cursor} cause: ${a}`;return s(x,{children:[s("span",{class:"name",children:[s("b",{children:n.text(i.texts[e])})," ",s("span",{class:"faint",children:"because of"})," ",a]}),s("button",{type:"button",class:"link",onClick:()=>o(R({...vn,filter:c})),children:"\
Same cause"}),p.map(d=>s(U,{scene:t,name:d},d))]})}function yn({scene:t,found:e}){let{match:n,view:r,change:o}=t,[i,a]=[e.events.length,n.log.ticks.length];return s("section",{class:"panel log","aria-label":"Log",children:[s("div",{class:"heading",children:[s("h2",{children:"Log"}),s("input",{type:"search",placeholder:"Words, a time, or cause: \u2026","aria-label":"Filter the log",spellcheck:!1,value:r.filter,onInput:l=>o(R({filter:l.currentTarget.value}),"filter")}),s("select",{"aria-label":"Ki\
nd of event",value:r.kind,onChange:l=>o(R({kind:l.currentTarget.value})),children:[s("option",{value:"main",children:"Main events"}),s("option",{value:"all",children:"All events"}),n.kinds.map(l=>s("option",{children:l},l))]}),r.focus&&s("label",{class:"only",children:[s("input",{type:"checkbox",checked:r.onlyFocus,onChange:()=>o(R({onlyFocus:!r.onlyFocus}))}),s("span",{class:"name",children:["Only ",r.focus]})]}),s("span",{class:"faint end count",role:"status",children:[Pe(i)," of ",Pe(a)," eve\
nts"]})]}),i>0?s(_n,{scene:t,found:e}):s("div",{class:"nothing",children:[s("p",{children:a>0?"No event matches. Words must come in the line's order.":"No events."}),a>0&&s("button",{type:"button",class:"button",onClick:()=>o(R(vn)),children:"Clear the filters"})]}),s("p",{class:"chosen",children:r.event===null?s("span",{class:"faint",children:"Choose an event to go to its moment."}):s(br,{scene:t,event:r.event})})]})}var xr=4;function wr(t,e,n,r){let o=Math.floor(n/xr),i=c=>S(t,Math.ceil(V(e,c/o))-1),a=Array.from({length:o},(c,d)=>i(d+1)-i(d)),l=Math.max(1,...a),p=(c,d)=>`M${Math.round((d+.5)*n/o)} ${r}v${-Math.ceil(c/l*(r-4))}`;return a.map(p).join("")}function bn({scene:t,found:e}){let{whole:n,clock:r}=t.match,{range:o,cursor:i}=t.view,[a,{width:l,height:p}]=O(),c=A(()=>wr(e.ticks,n,l,p),[e,n,l,p]),d=h=>(h-n.from)/(n.to-n.from),f=T({});function u(h){a.current?.hasPointerCapture(h.pointerId)&&t.change(M(pe(
n,N(h))),f.current)}function m(h){h.button===0&&(a.current?.setPointerCapture(h.pointerId),f.current={},u(h))}return s("div",{class:"overview",children:[s("span",{class:"faint",children:r.time(n.from)}),s("div",{class:"strip",ref:a,...ze(t,"Time in the whole match"),onPointerDown:m,onPointerMove:u,children:[s("svg",{"aria-hidden":"true",children:s("path",{d:c})}),s("div",{class:"window",style:{left:H(d(o.from)),right:H(1-d(o.to))}}),s("div",{class:"cursor",style:{left:H(d(i))}})]}),s("span",{class:"\
faint",children:r.time(n.to-1)})]})}var ee=14,kr=7;function xn({track:t,spans:e,scale:n}){let r=rn(e,n),o=e.reduce((d,f)=>Math.max(d,Math.abs(f.value)),1),i=(d,f)=>d.map(u=>`M${u.left} ${ee}h${u.width}v${-ee*f(u)}H${u.left}z`).join(""),[a,l]=[r.filter(d=>d.value>0),r.filter(d=>d.value<0)],p=d=>String(Math.abs(d.value)),c=d=>d.width>=3+kr*p(d).length;return s("svg",{class:t.kind,height:ee,"aria-hidden":"true",children:[s("path",{class:"room",d:i(a,()=>1)}),s("path",{class:"bar",d:i(a,d=>d.value/o)}),s("path",{class:"inhibited",d:i(
l,()=>1)}),s("path",{class:"activation",d:it(t.activations,n,ee)}),s("path",{class:"cancellation",d:it(t.cancellations,n,ee)}),o>1&&r.filter(c).map(d=>s("text",{x:d.left+2,y:ee-3,children:p(d)},d.left))]})}var wn=["feature","ability","effect","cooldown"],Sr=[...wn,"inhibited","cancelled"];function Mr(t){return t.split(/(?<=\.)/).flatMap(e=>[e,s("wbr",{},e)])}function Er(t,e,n){let r=[...t.features,...t.named.get(e)?.tracks??[]];return wn.flatMap(o=>r.filter(i=>i.kind===o)).flatMap(o=>{let i=Ne(o,n),a=[o.activations,o.cancellations].flatMap(l=>Ee(l,n));return i.length+a.length===0?[]:[{track:o,drawing:s(xn,{track:o,spans:i,scale:n})}]})}function kn({scene:t}){let{match:e,view:n}=t,{focus:r,range:o,
cursor:i}=n,[a,{width:l}]=O(),p=A(()=>Er(e,r,{...o,width:l}),[e,r,o,l]),c=Oe({...o,width:l},e.clock);return s("section",{class:"panel timeline","aria-label":"Timeline",children:[s("div",{class:"heading",children:[s("h2",{children:["Timeline of ",r||"the world"]}),s("ul",{class:"key end","aria-label":"Key",children:Sr.map(d=>s("li",{class:d,children:d},d))})]}),s("div",{class:"chart",children:s("div",{class:"lanes",children:[s("div",{class:"plot",ref:a,children:[s("svg",{"aria-hidden":"true",children:c.
map(({at:d,label:f})=>s("line",{class:"grid",x1:Math.round(d),x2:Math.round(d),y2:"100%"},f))}),p.length===0&&s("p",{class:"empty",children:"No abilities or effects here."}),s(De,{scene:t,label:"Time on the timeline"})]}),s("ul",{"aria-label":"Lanes",children:$(p,({track:d,drawing:f})=>{let u=F(d,i)??0;return s("li",{class:u>0?"lane on":"lane",children:[s("span",{class:"label",children:[s("span",{class:"name",children:Mr(d.name)}),u>1&&s("b",{children:[" \xD7",u]})]}),f]},`${d.kind} ${d.name}`)})})]})})]})}function ct({label:t,value:e,onEnter:n}){let[r,o]=L();function i(){let l=r&&n(r.text);o(r&&l?{text:r.text,fault:l}:void 0)}function a(){i(),o(void 0)}return s("div",{class:"field",children:[s("label",{children:[s("span",{children:t}),s("input",{value:r?.text??e,"aria-invalid":r?.fault!==void 0,autocomplete:"off",spellcheck:!1,onFocus:l=>l.currentTarget.select(),onInput:l=>o({text:l.currentTarget.value}),onBlur:a,onKeyDown:({key:l})=>{l==="Enter"&&i(),l==="Escape"&&o(void 0)}})]}),r?.fault&&s("p",
{class:"popup",role:"alert",children:r.fault})]})}var Tr={previous:"M4 3.5v9M12 3.5 6.5 8l5.5 4.5z",next:"M12 3.5v9M4 3.5 9.5 8 4 12.5z",left:"M10 3.5 5.5 8l4.5 4.5",right:"M6 3.5 10.5 8 6 12.5",plus:"M12 7A5 5 0 1 1 2 7a5 5 0 0 1 10 0M10.7 10.7 14 14M5 7h4M7 5v4",minus:"M12 7A5 5 0 1 1 2 7a5 5 0 0 1 10 0M10.7 10.7 14 14M5 7h4",whole:"M1.5 3.5v9M14.5 3.5v9M4 8h8M6 6 4 8l2 2M10 6l2 2-2 2",back:"M5.5 3 2.5 6l3 3M2.5 6h7a3.5 3.5 0 0 1 0 7H7"};function z({icon:t,label:e,shortcut:n,isSpelt:r,isIdle:o,onClick:i}){return s("button",{type:"button",class:"\
button","aria-label":e,"aria-disabled":o,title:`${e} (${n})`,onClick:i,children:[s("svg",{class:"icon",viewBox:"0 0 16 16","aria-hidden":"true",children:s("path",{d:Tr[t]})}),r&&s("span",{class:"spelt",children:e})]})}var Rr={"On a plot":{Click:"Move the cursor","Drag, pinch, Ctrl+wheel":"Zoom","Shift+drag":"Pan","\u2190 \u2192":"A tick; with Shift, a second","Page Up, Page Down":"Ten seconds"},Anywhere:{", .":"Previous or next event","+ - 0":"Zoom in, out, or to the whole","[ ]":"Pan",Backspace:"Last range"},"In the log's filter":{"mage gets burn":"These words, in this order",'"on knight" -heal':"A phrase; not a word","1:43, tick 733":"A time","cause: fireball":"What led to the event"}};function Sn(){return s(
x,{children:[s("button",{type:"button",class:"button help-button",popovertarget:"help",children:"Help"}),s("section",{id:"help",class:"help",popover:"auto","aria-label":"Help",tabIndex:0,children:Object.entries(Rr).map(([t,e])=>s("div",{children:[s("h2",{children:t}),s("dl",{children:Object.entries(e).map(([n,r])=>s("div",{children:[s("dt",{children:n}),s("dd",{children:r})]},n))})]},t))})]})}function Cr({clock:t,whole:e}){let n=t.seconds(e.to-1)-t.seconds(e.from);return`${de(n,2)} at ${t.rates(e).join(", then ")} Hz`}function Mn({scene:t,title:e,found:n}){let{match:r,view:o,change:i}=t,{clock:a,whole:l}=r,p=f=>{let{range:u,cursor:m,earlier:h}=f(o,r);return{isIdle:u.from===o.range.from&&u.to===o.range.to&&m===o.cursor&&h===o.earlier,onClick:()=>i(f)}},c=f=>p(G(Ue(n,o.cursor,f))),d=(f,u,m)=>{if(f===void 0||f<l.from||f>=l.to)return`Type a ${u} from ${m(l.from)} to ${m(l.to-1)}.`;i(M(f))};
return s("div",{class:"toolbar",children:[s("div",{class:"title",children:[s("h1",{children:e}),s("span",{class:"faint",children:Cr(r)})]}),s("div",{class:"group moment",children:[s(z,{icon:"previous",label:"Previous event",shortcut:",",...c(-1)}),s(ct,{label:"Time",value:a.time(o.cursor),onEnter:f=>d(a.parse(f),"time",u=>a.time(u))}),s(ct,{label:"Tick",value:String(o.cursor),onEnter:f=>d(/^\s*\d+\s*$/.test(f)?+f:void 0,"tick",String)}),s(z,{icon:"next",label:"Next event",shortcut:".",...c(1)})]}),
s("div",{class:"group zooming",children:[s(z,{icon:"left",label:"Pan back",shortcut:"[",...p(at)}),s(z,{icon:"minus",label:"Zoom out",shortcut:"-",...p(st)}),s(z,{icon:"plus",label:"Zoom in",shortcut:"+",...p(He)}),s(z,{icon:"right",label:"Pan on",shortcut:"]",...p(lt)}),s(z,{icon:"back",label:"Last range",shortcut:"Backspace",isSpelt:!0,...p(Ae)}),s(z,{icon:"whole",label:"Whole match",shortcut:"0",isSpelt:!0,...p(Ce)})]}),s(Sn,{})]})}var Ar=/^-?[\d.]+$/,Pr=String.raw`(?<![\p{L}\p{N}_.])`,Lr=String.raw`(?!\.?[\p{L}\p{N}_#])`,We=class{constructor(e){this.match=e;this.words=e.words.map(Ve);for(let n of[e.log.texts,e.log.causes])for(let r of new Set(n))this.lines.add(this.words[r]??"");this.names=new Set(e.entities.map(n=>Ve(n.name)))}match;words;lines=new Set;names;find({filter:e,kind:n,entity:r}){let{log:o,words:i}=this.match,a=hn(e,this.match,this.lines),l=[];for(let{from:m,to:h}of a.ranges)l.push(g=>m<=(o.ticks[g]??-1)&&(o.ticks[g]??
h)<h);if(n!=="main"&&n!=="all"&&l.push(this.is(o.kinds,n)),r!==void 0){let m=i.indexOf(r);l.push(h=>o.entities[h]===m||o.sources[h]===m)}let p=m=>{let[h,g]=[this.is(o.kinds,m),this.says(o.texts,[m])];return _=>h(_)||g(_)};l.push(...a.kinds.map(p)),l.push(...a.without.map(p).map(m=>h=>!m(h))),a.sentence.length>0&&l.push(this.says(o.texts,a.sentence)),a.cause.length>0&&l.push(this.says(o.causes,a.cause));let c=[...o.ticks.keys()].filter(m=>l.every(h=>h(m))),f=n==="main"&&a.kinds.length===0?c.filter(
m=>!o.echoes[m]):c,u=f.length>0?f:c;return{events:u,ticks:u.map(m=>o.ticks[m]??0)}}is(e,n){let r=this.match.words.indexOf(n);return o=>e[o]===r}says(e,n){let r=n.map(a=>this.pattern(a)),o=new Array(this.words.length),i=a=>{let l=0;return r.every(p=>{p.lastIndex=l;let c=p.test(a);return l=p.lastIndex,c})};return a=>{let l=e[a]??0;return o[l]??=i(this.words[l]??""),o[l]}}pattern(e){let n=this.lines.has(e),r=(l="")=>n||this.names.has(l)||Ar.test(l),o=e.split(" "),i=n?"^":r(o[0])?Pr:"",a=r(o.at(-1))?
Lr:"";return new RegExp(i+e.replace(/[\\^$.*+?()[\]{}|]/g,"\\$&")+a,"gu")}};var $r="input:not([type=checkbox]), select";function En({scene:t,title:e}){let{match:n,view:r,change:o}=t,{filter:i,kind:a}=r,l=r.onlyFocus?r.focus:void 0,p=A(()=>new We(n),[n]),c=A(()=>p.find({filter:i,kind:a,entity:l}),[p,i,a,l]),d=T({});function f(u){if(Z(u)||u.target.matches($r))return;let m=u.key===","?-1:u.key==="."?1:void 0,h=m?G(Ue(c,r.cursor,m)):sn[u.key];h&&(u.preventDefault(),u.repeat||(d.current={}),o(h,m?"step":d.current))}return s("div",{class:"viewer",tabIndex:-1,onKeyDown:f,children:[
s("div",{class:"top",children:[s(Mn,{scene:t,title:e,found:c}),s(bn,{scene:t,found:c})]}),s(cn,{scene:t}),s(ln,{scene:t}),s(dn,{scene:t}),s(kn,{scene:t}),s(yn,{scene:t,found:c})]})}var Ir=new Intl.Collator("en",{numeric:!0});function ut(t){let{words:e,explanations:n,modifiers:r,holdings:o}=t,i=f=>e[f??0]??"",a={from:t.first_tick,to:t.last_tick+1},l=f=>({...f,name:i(f.name),ticks:ie(f.ticks),activations:ie(f.activations),cancellations:ie(f.cancellations)}),p=f=>f.map(l).sort((u,m)=>Ir.compare(u.name,m.name)),c=(f,u)=>{let m=p(f.tracks),h=m.filter(g=>g.kind==="attribute");return{place:u,name:i(f.name),archetype:i(f.archetype),summoner:i(f.summoner),life:{from:f.spawned??a.from,
to:f.despawned??a.to},attributes:new Map(h.map(g=>[g.name,g])),tracks:m}},d=t.entities.map(c);return{words:e,explanations:n,modifiers:r,holdings:o,clock:new Ie(t.paces),whole:a,entities:d,named:new Map(d.map(f=>[f.name,f])),features:p(t.features),log:{...t.log,ticks:ie(t.log.ticks)},kinds:[...new Set(t.log.kinds)].map(i).sort(),text:i}}function Tn(t){return{tick:[t.cursor],range:[`${t.range.from}-${t.range.to-1}`],entity:[t.focus],attribute:[t.attribute],curve:t.curves.length>0?t.curves:[""],find:[t.find],filter:[t.filter],kind:[t.kind],only:[t.onlyFocus?"entity":""],event:[t.event??""]}}function Rn(t,e){let[n,r]=[new URLSearchParams,Tn(e)];for(let[o,i]of Object.entries(Tn(t)))if(JSON.stringify(i)!==JSON.stringify(r[o]))for(let a of i)n.append(o,String(a));return n.toString()}function pt(t,e,n){let r=new URLSearchParams(t),o=(h,g)=>r.
getAll(h).find(g),i=h=>o(h,g=>/^\d{1,15}$/.test(g)),a=h=>e.named.has(h),l=h=>e.entities.some(g=>g.attributes.has(h)),p=[...new Set(r.getAll("curve"))].filter(a).slice(0,X),c={...n,focus:o("entity",a)??n.focus,attribute:o("attribute",l)??n.attribute,curves:r.has("curve")?p:n.curves,find:r.get("find")??n.find,filter:r.get("filter")??n.filter,kind:o("kind",h=>h==="all"||e.kinds.includes(h))??n.kind,onlyFocus:r.get("only")==="entity"},[,d,f]=/^(\d{1,15})-(\d{1,15})$/.exec(r.get("range")??"")??[];d&&
f&&(c=le({from:Number(d),to:Number(f)+1})(c,e));let u=i("tick");u&&(c=M(Number(u))(c,e));let m=Number(i("event"));return e.log.ticks[m]===c.cursor?{...c,event:m}:c}var Or=100,fe=class{constructor(e,n){this.match=e;this.first=Bt(e),this.view=pt(n,e,this.first)}match;view;first;gesture;gestureHasMovedRange=!1;get address(){return Rn(this.view,this.first)}open(e){this.view=pt(e,this.match,this.first),this.gesture=void 0}change(e,n){let[r,o]=[this.view,this.address];if(this.view=e(r,this.match),this.address===o)return;let i=n!==void 0&&n===this.gesture;this.gesture=n,this.gestureHasMovedRange&&=i;let{range:a,cursor:l,earlier:p}=r;return(a.from!==this.view.range.
from||a.to!==this.view.range.to)&&!this.gestureHasMovedRange&&this.view.earlier===p&&(this.view={...this.view,earlier:[...p,{range:a,cursor:l}].slice(-Or)},this.gestureHasMovedRange=!0),i?"replace":"push"}};var Cn=`/* Buttons, fields, and what pops up. */

button,
input,
select {
  margin: 0;
  color: inherit;
  font: inherit;
}

button {
  padding: 0;
  border: 0;
  background: none;
  text-align: left;
  cursor: pointer;
}

.button,
.field label,
input[type="search"],
select {
  min-width: 0;
  height: var(--control);
  padding: 0 8px;
  border: 1px solid var(--line);
  border-radius: 6px;
  background: var(--raised);
}

::placeholder {
  color: var(--faint);
  opacity: 1;
}

input[type="checkbox"] {
  flex: none;
  width: 14px;
  height: 14px;
  accent-color: var(--pen, var(--accent));
  outline-offset: 2px;
  cursor: pointer;
}

.button {
  display: inline-flex;
  flex: none;
  gap: 6px;
  align-items: center;
  justify-content: center;
  min-width: var(--control);
  white-space: nowrap;

  &:hover {
    border-color: var(--edge);
  }

  &[aria-disabled="true"] {
    border-color: var(--line);
    opacity: 0.45;
    cursor: default;
  }
}

.icon {
  width: 16px;
  height: 16px;
  fill: none;
  stroke: currentcolor;
  stroke-width: 1.5;
  stroke-linecap: round;
  stroke-linejoin: round;
}

.link {
  color: var(--accent);
  overflow-wrap: anywhere;
  outline-offset: 1px;

  &:hover {
    text-decoration: underline;
  }
}

.badge {
  padding: 0 8px;
  border-radius: 10px;
  color: var(--accent);
  background: var(--chosen);
  font-size: 11px;
  overflow-wrap: anywhere;
}

.field {
  position: relative;
  min-width: 0;

  & label {
    display: flex;
    gap: 8px;
    align-items: center;
    color: var(--faint);
  }

  & label:focus-within {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }

  & input {
    flex: 1;
    width: 8ch;
    min-width: 0;
    height: 100%;
    padding: 0;
    border: 0;
    outline: 0;
    color: var(--cursor);
    background: none;
    font-weight: 600;
  }

  & .popup {
    top: calc(100% + 4px);
    width: 150px;
    color: var(--bad);
  }
}

.popup,
.help {
  padding: 6px 10px;
  border: 1px solid var(--line);
  border-radius: 8px;
  color: var(--ink);
  background: var(--panel);
  box-shadow: var(--shadow);
}

.popup {
  position: absolute;
  z-index: 2;
}

.help {
  width: min(440px, 100vw - 24px);
  max-height: calc(100vh - 24px);
  padding: 4px 20px 16px;

  & h2 {
    margin: 12px 0 4px;
  }

  & dl > div {
    display: grid;
    grid-template-columns: 1fr 1.2fr;
    gap: 12px;
    padding: 2px 0;
  }

  & dt {
    color: var(--accent);
  }
}
`;var An=`/* Three columns where there is room, then two, then one that scrolls. */

.viewer {
  --control: 30px;
  --item: 24px;
  --gutter: 140px;
  --margin: 16px;

  display: grid;
  grid-template:
    "top top top" auto
    "entities curves inspector" minmax(0, 7fr)
    "entities timeline inspector" minmax(0, 9fr)
    "entities log inspector" minmax(0, 9fr)
    / 210px minmax(0, 1fr) 350px;
  gap: 6px;
  height: 100%;
  min-height: 640px;
  padding: 0 6px 6px;
  outline: 0;
}

.top {
  grid-area: top;
  margin: 0 -6px;
  border-bottom: 1px solid var(--line);
  background: var(--panel);
}

.toolbar {
  display: flex;
  gap: 6px 20px;
  align-items: center;
  padding: 8px 12px;
}

.title {
  display: flex;
  flex: 1;
  flex-wrap: wrap;
  gap: 0 10px;
  align-items: baseline;
  min-width: 0;

  & h1 {
    font-size: 15px;
  }
}

.group {
  display: flex;
  gap: 4px;
}

.panel {
  display: flex;
  flex-direction: column;
  min-width: 0;
  min-height: 0;
  border: 1px solid var(--line);
  border-radius: 8px;
  background: var(--panel);
}

.heading {
  display: flex;
  flex-wrap: wrap;
  gap: 4px 10px;
  align-items: center;
  padding: 8px 12px 6px;

  & .end {
    margin-left: auto;
    overflow-wrap: anywhere;
  }
}

.entities {
  grid-area: entities;
}

.curves {
  grid-area: curves;
}

.inspector {
  grid-area: inspector;
}

.timeline {
  grid-area: timeline;
}

.log {
  grid-area: log;
}

@container viewer (width < 1200px) {
  .viewer {
    --gutter: 124px;

    grid-template:
      "top top" auto
      "entities curves" minmax(0, 7fr)
      "inspector timeline" minmax(0, 8fr)
      "inspector log" minmax(0, 10fr)
      / 356px minmax(0, 1fr);
  }

  .toolbar {
    column-gap: 12px;
  }

  .spelt {
    display: none;
  }
}

@container viewer (width < 860px) {
  .viewer {
    --control: 36px;
    --item: 30px;
    --gutter: 112px;

    grid-template:
      "top" auto
      "entities" auto
      "curves" auto
      "inspector" auto
      "timeline" auto
      "log" min(600px, max(400px, 72cqh))
      / minmax(0, 1fr);
    height: auto;
  }

  .toolbar {
    display: grid;
    grid-template: "title help" "moment moment" "zooming zooming" / minmax(0, 1fr) auto;
  }

  .help-button {
    grid-area: help;
    height: 28px;
  }

  .moment {
    grid-area: moment;
  }

  .zooming {
    grid-area: zooming;
  }

  .moment .field,
  .zooming .button {
    flex: 1;
  }

  /* A phone zooms in on a field with smaller text. */
  input,
  select {
    font-size: 16px;
  }

  .entities ul {
    max-height: calc(6.5 * var(--item));
  }

  .attributes {
    max-height: calc(7.5 * var(--item));
  }

  .curves .chart {
    --gutter: 52px;

    flex: 0 0 200px;
  }

  .legend,
  .key {
    flex-basis: 100%;
    justify-content: start;
  }

  .timeline .chart {
    flex: none;
  }
}

/* The title scrolls away, and the controls for time stay. */
@container viewer (width < 860px) and (height > 600px) {
  .top {
    position: sticky;
    top: -36px;
    z-index: 3;
  }

  .panel * {
    scroll-margin-top: 140px;
  }
}
`;var Pn=`/* The entities, and the details of the one in focus. */

.choice {
  display: flex;
  flex: 1;
  gap: 6px;
  align-items: center;
  justify-content: space-between;
  min-width: 0;
  min-height: var(--item);
  padding: 0 6px;
  border-radius: 5px;

  &:hover {
    background: var(--raised);
  }

  &[aria-pressed="true"] {
    background: var(--chosen);
    font-weight: 600;
  }
}

.value {
  flex: none;
  white-space: nowrap;
}

.entities {
  & > input {
    flex: none;
    margin: 0 10px 6px;
  }

  & ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(164px, 100%), 1fr));
    column-gap: 8px;
    align-content: start;
    padding: 0 6px 6px;
    overflow-y: auto;
  }

  & li {
    display: flex;
  }

  & .absent {
    color: var(--faint);
  }
}

.tick-box {
  display: grid;
  flex: none;
  place-items: center;
  width: 26px;
  cursor: pointer;
}

.details {
  padding-bottom: 12px;
  overflow-y: auto;

  & h3 {
    margin: 12px 12px 4px;
    color: var(--faint);
    font-size: 12px;
  }
}

.attributes {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(150px, 1fr));
  column-gap: 8px;
  max-height: calc(14.5 * var(--item));
  padding: 0 6px;
  overflow-y: auto;
  font-size: 12px;
  line-height: 16px;

  & li {
    display: flex;
  }
}

.raised {
  color: var(--good);

  &::before {
    content: "\u25B2 " / "";
  }
}

.lowered {
  color: var(--bad);

  &::before {
    content: "\u25BC " / "";
  }
}

.raised::before,
.lowered::before {
  font-size: 7px;
  vertical-align: 1px;
}

.facts {
  margin: 0 12px;

  & > li {
    display: flex;
    gap: 12px;
    justify-content: space-between;
    padding: 2px 0;
  }

  & b {
    font-weight: 500;
  }
}

.names {
  display: flex;
  flex: 1;
  flex-wrap: wrap;
  gap: 4px 10px;
  justify-content: end;
}

.explanation {
  padding: 4px 10px;
  border: 1px solid var(--line);
  border-radius: 8px;
  background: var(--raised);

  & .channel,
  & .bound,
  & .idle {
    color: var(--faint);
  }

  & .modifier {
    padding-left: 8px;
    border-left: 2px solid var(--effect);
  }

  & .idle {
    border-color: var(--cooldown);
  }

  & .idle .value {
    text-decoration: line-through;
  }

  & .holds {
    color: var(--cursor);
  }

  & .total {
    margin-top: 4px;
    padding-top: 4px;
    border-top: 1px solid var(--line);
    font-weight: 600;
  }
}
`;var Ln=`/* The log. A row has one height, which depends on how much room there is. */

.log {
  container: log / inline-size;

  & input[type="search"] {
    flex: 1 1 120px;
    width: 120px;
  }

  & select {
    width: 9em;
    text-overflow: ellipsis;
  }
}

.only {
  display: flex;
  gap: 6px;
  align-items: center;
  min-height: 24px;
  cursor: pointer;
}

.count {
  font-size: 12px;
}

.events,
.nothing {
  --row: 24px;

  position: relative;
  flex: 1 1 0;
  min-height: 0;
  border-block: 1px solid var(--line);
}

.events {
  overflow: hidden scroll;
  overflow-anchor: none;

  &:focus-visible {
    outline-offset: 0;
  }
}

.nothing {
  display: grid;
  gap: 8px;
  place-content: center;
  justify-items: center;
  padding: 12px;
  text-align: center;
}

.ruler {
  position: absolute;
  height: var(--row);
}

.rows {
  position: relative;
  overflow: clip;

  & > div {
    position: absolute;
    inset-inline: 0;
  }
}

.row {
  display: grid;
  grid-template-columns: 80px minmax(0, 3fr) minmax(0, 2fr) 140px;
  column-gap: 10px;
  align-content: center;
  height: var(--row);
  padding: 0 12px;
  cursor: pointer;

  & > span {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  & > :not(.sentence) {
    color: var(--faint);
    font-size: 12px;
  }

  &:hover {
    background: var(--raised);
  }

  &.now {
    background: var(--now);
  }

  &.ahead {
    box-shadow: inset 0 1px var(--cursor);
  }

  &[aria-selected="true"] {
    background: var(--chosen);
    box-shadow: inset 3px 0 var(--accent);
  }
}

.time {
  &::before {
    display: inline-block;
    width: 7px;
    height: 7px;
    margin: 0 8px 1px 0;
    border-radius: 50%;
    background: var(--paint, var(--cooldown));
    content: "";
  }

  &[data-family="ability"] {
    --paint: var(--ability);
  }

  &[data-family="effect"] {
    --paint: var(--effect);
  }

  &[data-family="feature"] {
    --paint: var(--feature);
  }

  &[data-family="attribute"] {
    --paint: var(--curve-2);
  }

  &[data-family="refused"] {
    --paint: var(--curve-5);
  }
}

.chosen {
  display: flex;
  flex-wrap: wrap;
  gap: 4px 14px;
  padding: 5px 12px;
  font-size: 12px;

  & .name {
    flex: 1 1 300px;
  }
}

@container log (width < 900px) {
  .row {
    grid-template-columns: 76px minmax(0, 3fr) minmax(0, 2fr);
  }

  .kind {
    display: none;
  }
}

@container log (width < 660px) {
  .events {
    --row: 38px;
  }

  .row {
    grid-template-columns: 72px minmax(0, 1fr);
    border-bottom: 1px solid var(--line);
    line-height: 16px;
  }

  .cause {
    grid-column: 2;
  }
}

@container log (width < 500px) {
  .log input[type="search"] {
    flex-basis: 75%;
  }

  .events {
    --row: 56px;
  }

  .row > .sentence {
    max-height: 32px;
    white-space: normal;
    overflow-wrap: anywhere;
  }
}
`;var $n=`/* The overview, the curves and the timeline. */

.overview {
  display: flex;
  gap: 10px;
  align-items: center;
  padding: 0 12px 8px;
  font-size: 11px;
}

.strip {
  position: relative;
  flex: 1;
  height: 28px;
  border-radius: 4px;
  outline-offset: 1px;
  background: var(--raised);
  cursor: ew-resize;
  touch-action: pan-y;
  user-select: none;

  & path {
    stroke: var(--cooldown);
    stroke-width: 3;
  }
}

.strip > svg,
.plot > svg,
.surface {
  position: absolute;
  inset: 0;
  width: 100%;
  height: 100%;
  overflow: visible;
}

.window,
.selection,
.cursor,
.hover {
  position: absolute;
  inset-block: 0;
  pointer-events: none;
}

.window,
.selection {
  min-width: 3px;
  border: 1px solid var(--accent);
  border-radius: 3px;
  background: color-mix(in srgb, var(--accent) 16%, transparent);
}

.cursor {
  margin-left: -1px;
  border-left: 2px solid var(--ink);
}

/* Both charts keep room for a scroll bar, so that their times line up. */
.chart {
  position: relative;
  flex: 1;
  min-height: 0;
  scrollbar-gutter: stable;
}

.plot {
  position: absolute;
  inset: 0 var(--margin) 0 var(--gutter);

  & .empty {
    position: absolute;
    inset: 0;
    display: grid;
    place-items: center;
  }
}

.surface {
  z-index: 1;
  cursor: crosshair;
  touch-action: pan-y;
  user-select: none;
}

.grid {
  stroke: var(--line);
  shape-rendering: crispedges;
}

.time-mark,
.value-mark {
  fill: var(--faint);
  font-size: 11px;
  text-anchor: middle;
}

.value-mark {
  text-anchor: end;
}

.curves {
  & .chart {
    overflow: hidden;
  }

  & .plot {
    inset-block: 8px 24px;
  }
}

.curve {
  fill: none;
  stroke-width: 1.25;
  stroke-linejoin: round;

  &.in-focus {
    stroke-width: 2.25;
  }
}

.legend,
.key {
  display: flex;
  flex: 1;
  flex-wrap: wrap;
  gap: 0 8px;
  justify-content: end;
  font-size: 12px;
}

.legend li,
.key li,
.hover li {
  display: flex;
  gap: 6px;
  align-items: center;
}

/* A value that grows must not wrap the legend anew, and so shake the plot. */
.legend .value {
  min-width: 8ch;
}

.swatch {
  flex: none;
  width: 16px;
  height: 8px;
  stroke-width: 3;
}

.hover {
  border-left: 1px dashed var(--edge);

  & .popup {
    left: 10px;
    width: max-content;
    max-width: 40cqw;
    font-size: 12px;
    line-height: 16px;
  }

  &.leftward .popup {
    inset-inline: auto 10px;
  }

  & .value {
    margin-left: auto;
    padding-left: 10px;
  }
}

.timeline .chart {
  overflow: hidden auto;
}

.lanes {
  position: relative;
  min-height: max(100%, 48px);
  padding-bottom: 6px;
}

.lane {
  position: relative;
  display: grid;
  grid-template-columns: var(--gutter) minmax(0, 1fr) var(--margin);
  align-items: center;
  min-height: 18px;
  color: var(--faint);
  font-size: 11px;
  line-height: 13px;

  &.on {
    color: var(--ink);
  }

  &:nth-child(odd) {
    background: color-mix(in srgb, var(--ink) 3%, transparent);
  }

  & .label {
    padding: 0 8px 0 6px;
    text-align: right;
  }

  & svg {
    width: 100%;
  }

  & text {
    fill: light-dark(#182030, #fff);
    font-size: 10px;
    font-weight: 600;
  }

  & .room,
  & .bar {
    fill: var(--paint);
  }

  & .room {
    opacity: 0.35;
  }

  & .inhibited {
    fill: none;
    stroke: var(--edge);
    stroke-dasharray: 2 2;
  }

  & .activation,
  & .cancellation {
    stroke: light-dark(#b86e00, #f0b45c);
    stroke-width: 2;
  }

  & .cancellation {
    stroke: var(--curve-5);
  }
}

.key {
  column-gap: 10px;
  color: var(--faint);
  font-size: 11px;

  & li::before {
    width: 10px;
    height: 10px;
    border-radius: 2px;
    background: var(--paint);
    content: "";
  }

  & .inhibited::before {
    box-sizing: border-box;
    border: 1px dashed var(--edge);
  }

  & .cancelled::before {
    width: 3px;
    background: var(--curve-5);
  }
}

.feature {
  --paint: var(--feature);
}

.ability {
  --paint: var(--ability);
}

.effect {
  --paint: var(--effect);
}

.cooldown {
  --paint: var(--cooldown);
}
`;var In=`/* Colours and type. Each colour of text meets WCAG AA on each ground, in the light and the dark. */

/* The playground gives its page the same. */
:host,
body {
  --ground: light-dark(#eceff4, #0b0e14);
  --panel: light-dark(#fff, #141922);
  --raised: light-dark(#f5f7fa, #1c2330);
  --line: light-dark(#e1e5ec, #262e3d);
  --edge: light-dark(#8791a3, #66728a);
  --ink: light-dark(#182030, #e7ebf3);
  --faint: light-dark(#545f73, #a0abbf);
  --accent: light-dark(#1f56c9, #8ab4ff);
  --chosen: light-dark(#e4edff, #1e2f50);
  --cursor: light-dark(#c2410c, #ffb454);
  --now: light-dark(#fff3e6, #2b261f);
  --good: light-dark(#0b6e43, #62d69d);
  --bad: light-dark(#b91c2c, #ff9292);
  --shadow: 0 6px 24px light-dark(#18203030, #000a);

  --feature: light-dark(#a683e8, #7a55c7);
  --ability: light-dark(#e59a2f, #b07424);
  --effect: light-dark(#6fa1f2, #3566c0);
  --cooldown: light-dark(#b3bccb, #4b566b);

  --curve-0: light-dark(#2563eb, #5b9bff);
  --curve-1: light-dark(#d96c00, #ff9440);
  --curve-2: light-dark(#0a8f5a, #3ecf8e);
  --curve-3: light-dark(#8b3fe0, #b48cff);
  --curve-4: light-dark(#0794b3, #4fdcf0);
  --curve-5: light-dark(#dc2626, #ff5d5d);
  --curve-6: light-dark(#8a8f00, #e3dd4a);
  --curve-7: light-dark(#e0479e, #ff8fd0);
  --curve-8: light-dark(#7a4a21, #b58d68);
  --curve-9: light-dark(#273244, #dfe5ef);

  /* \`color-scheme\` is the page's to choose. */
  display: block;
  height: 100%;
  overflow: auto;
  container: viewer / size;
  color: var(--ink);
  background: var(--ground);
  font:
    13px / 20px Inter,
    system-ui,
    sans-serif;
  text-size-adjust: 100%;
}

* {
  box-sizing: border-box;
  scrollbar-width: thin;
  scrollbar-color: var(--cooldown) transparent;
}

h1,
h2,
h3,
p,
ul,
dl,
dd {
  margin: 0;
  padding: 0;
  font-size: inherit;
  list-style: none;
}

h1,
h2,
h3,
b {
  font-weight: 600;
}

h1,
h2,
h3,
.name {
  min-width: 0;
  overflow-wrap: anywhere;
}

small,
.faint,
.empty {
  color: var(--faint);
}

small {
  display: block;
  font-size: 11px;
  font-weight: 400;
  line-height: 15px;
}

.value,
.time,
.field,
.overview,
.end,
svg {
  font-variant-numeric: tabular-nums;
}

.empty {
  padding: 8px 12px;

  &:empty {
    padding: 0;
  }
}

:focus-visible {
  outline: 2px solid var(--accent);
  outline-offset: -2px;
}
`;var On=[In,Cn,Pn,$n,Ln,An].join("");function Nn(t,e){let n=t.appendChild(document.createElement("div")),r=n.attachShadow({mode:"open"}),o=e.address??"",i=new fe(ut(e.story),o),a=(c,d)=>{let f=i.change(c,d);p(),f&&(o=i.address,e.onAddress?.(o,f))};function l(){r.querySelector(".viewer")?.focus({preventScroll:!0})}function p(){let c=r.activeElement!==null,d={match:i.match,view:i.view,change:a};Ze([s("style",{children:On},"style"),s(En,{scene:d,title:e.title},"app")],r),c&&r.activeElement===null&&l()}return p(),{setAddress(c){o=c,i.open(
o),p()},setStory(c){i=new fe(ut(c),o),p()},focus:l,unmount(){Ze(null,r),n.remove()}}}function dt(){return location.hash.slice(1)}function Hn(t){let e,n,r=0;function o(a,l){r=Math.max(r,performance.now())+450,history[a](null,"",`#${l}`)}function i(){e!==void 0&&o("replaceState",e),clearTimeout(n),[e,n]=[void 0,void 0]}addEventListener("popstate",()=>{e=void 0,t(dt())});for(let a of["pointerup","blur"])addEventListener(a,i);return(a,l)=>{if(l==="push"){i(),o("pushState",a);return}e=a,r-performance.now()<30*450?i():n??=setTimeout(i,450)}}function Vr(t){let e=atob(t),n=new Uint8Array(e.length).map((o,i)=>e.charCodeAt(i)),r=new Blob([n]).stream().pipeThrough(new DecompressionStream("gzip"));return new Response(r).json()}async function Wr(t){let{title:e,story:n}=JSON.parse(document.getElementById("match")?.textContent??""),r=await Vr(n);document.title=e,t.replaceChildren();let o=Hn(a=>i.setAddress(a)),i=Nn(t,{story:r,title:e,address:dt(),onAddress:o});i.focus()}var ft=document.querySelector("main");ft&&Wr(ft).catch(t=>ft.replaceChildren(
`Cannot read this match: ${t}`));
